"""The commands of `icd`: their options, and what they print."""
