"""int8 and bf16 layers, and choosing between them."""
