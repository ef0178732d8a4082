"""The languages that pooldocs reads and writes, with one lexer and one escaper for each."""
