"""Speed, shown as ratios in one run. docs/performance.md has the figures."""
