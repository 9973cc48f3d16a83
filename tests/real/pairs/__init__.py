"""Makes pairs of sources that differ in layout or punctuation, and has a language's own parser judge them."""
