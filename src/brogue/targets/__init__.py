"""What IR is written as, and run on."""
