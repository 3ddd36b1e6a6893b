package dev.stele.benchmarks;

import java.math.BigDecimal;
import java.util.List;

/**
 * Draws ratios as bars on a logarithmic scale: to the right of 1 where Stele wins, and else left.
 */
final class RatioChart {
  private static final int WIDTH = 860;
  private static final int LEVEL_X = 440;
  private static final int PIXELS_PER_DOUBLING = 72;
  private static final int ROW_HEIGHT = 22;
  private static final int TOP = 34;

  private RatioChart() {}

  static String svg(List<Headline> headlines) {
    int bottom = TOP + ROW_HEIGHT * headlines.size();
    StringBuilder svg = new StringBuilder();
    svg.append(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
        <title>The peer's time over Stele's</title>
        <rect width="100%%" height="100%%" fill="white"/>
        """
            .formatted(WIDTH, bottom + 10));
    for (double tick = 0.5; tick <= 32; tick *= 2) {
      svg.append(
          """
          <path d="M%1$d %2$dV%3$d" stroke="%4$s"/><text x="%1$d" y="20" text-anchor="middle">%5$sx</text>
          """
              .formatted(
                  x(tick),
                  TOP - 6,
                  bottom,
                  tick == 1 ? "black" : "#ddd",
                  BigDecimal.valueOf(tick).stripTrailingZeros().toPlainString()));
    }
    for (int i = 0; i < headlines.size(); i++) {
      svg.append(bar(headlines.get(i), TOP + ROW_HEIGHT * i));
    }
    return svg.append("</svg>\n").toString();
  }

  private static String bar(Headline line, int y) {
    int end = x(line.ratio());
    return """
        <text x="10" y="%1$d">%2$s</text><rect x="%3$d" y="%4$d" width="%5$d" height="14" fill="%6$s"/><text x="%7$d" y="%1$d">%8$.2f</text>
        """
        .formatted(
            y + 12,
            line.name(),
            Math.min(end, LEVEL_X),
            y,
            Math.abs(end - LEVEL_X),
            line.ratio() >= 1 ? "#2a7f62" : "#c0492f",
            Math.max(end, LEVEL_X) + 6,
            line.ratio());
  }

  private static int x(double ratio) {
    return LEVEL_X + (int) Math.round(PIXELS_PER_DOUBLING * Math.log(ratio) / Math.log(2));
  }
}
