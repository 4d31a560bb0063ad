"""The textual form: lexer, parser, printer and assembly formats."""
