"""E-mail, Word and PDF: files whose text must be extracted. Offsets index that text, which the output holds."""
