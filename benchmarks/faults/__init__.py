"""The fault run: every writer meets kills, a full disk, read-only folders and rivals; every cache meets damage."""
