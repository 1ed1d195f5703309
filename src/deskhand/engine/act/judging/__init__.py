"""The goals of actions, and the judge who says whether they were met."""
