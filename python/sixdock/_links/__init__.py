"""Tables of cross-links. The library reads text; workbooks and mzIdentML are made text here."""
