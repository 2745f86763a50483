"""The colours of every picture, after Okabe and Ito. Shapes and lightness say all that the hues say."""

INK = "#1d2433"
MUTED = "#667085"
LINE = "#8590a3"
FAINT = "#e6e9ef"
PAPER = "#ffffff"
BLUE = "#0072b2"
PALE_BLUE = "#dcedf8"
SKY = "#8fc1e3"
ORANGE = "#e69f00"
VERMILION = "#c44e00"
SERIES = (BLUE, VERMILION, "#009e73", INK, "#cc79a7", ORANGE)
