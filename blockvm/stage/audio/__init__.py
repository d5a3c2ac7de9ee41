"""Sound output: recorded sounds, and the synthesised instruments and drums."""
