# corefnn train adapt-em --train FOLDER [--method.labelled FILE]
description: The packaged em checkpoint, trained further on unlabelled text.
init: em
method: {name: em, start_weight: 1}
