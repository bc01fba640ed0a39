# Both use the `mem` on your PATH, so that guards run in your own environment. See docs/review.md.
- id: mem-review
  name: mem review
  description: Run the guards of the lessons that a commit touches, and stop it unless they hold.
  entry: mem review --run --strict
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: mem-review-notes
  name: mem review (notes only)
  description: List the entries that a commit touches. It runs no guard, and no entry stops the commit.
  entry: mem review
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
