"""`calib check`: what a corpus of the study's size can tell, found on corpora whose truth is known."""
