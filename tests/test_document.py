from corefnn.document import Document, Entity, Mention, Quotation

TEXT = 'In Oslo, "Hello," said Ruta.'
OSLO = Entity((Mention(3, 7),), "Oslo", "place")
RUTA = Entity((Mention(23, 27),), "Ruta", "person")
DOCUMENT = Document("a", TEXT, entities=(OSLO, RUTA), quotations=(Quotation(9, 17, 1, "Ruta", 0.9), Quotation(0, 2)))


def test_dropping_an_earlier_entity_renumbers_the_speaker():
    people = DOCUMENT.of_types({"person"})
    assert people.entities == (RUTA,)
    assert people.quotations == (Quotation(9, 17, 0, "Ruta", 0.9), Quotation(0, 2))


def test_a_dropped_speaker_leaves_its_name():
    assert DOCUMENT.of_types({"place"}).quotations[0] == Quotation(9, 17, None, "Ruta", 0.9)


def test_quotations_that_were_not_predicted_stay_so():
    assert Document("a", TEXT, entities=(OSLO, RUTA)).of_types({"person"}).quotations is None
