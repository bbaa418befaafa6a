# The name by which saved configs may extend rahman-ng-2011.
extends: rahman-ng-2011
