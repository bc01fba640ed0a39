"""What every package needs: errors, text, files, locks and data formats."""
