"""The tantivy index: a cache of the files, brought up to date before every use."""
