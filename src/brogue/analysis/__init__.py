"""What follows from the IR: dominance, symbol tables and validity."""
