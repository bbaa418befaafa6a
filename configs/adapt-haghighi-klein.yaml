# corefnn train adapt-haghighi-klein --train FOLDER [--method.labelled FILE]
description: The packaged haghighi-klein checkpoint, trained further on unlabelled text.
init: haghighi-klein
method: {name: gibbs}
