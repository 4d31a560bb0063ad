"""What `brogue tblgen` writes about dialects. Each module has one generator, which works from classes and specs."""
