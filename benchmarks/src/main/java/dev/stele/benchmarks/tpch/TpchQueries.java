package dev.stele.benchmarks.tpch;

import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The 22 queries, with parameters drawn by the rules of the specification's section 2.4. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private static final Distributions VALUES = Distributions.getDefaultDistributions();
  private static final List<String> ADJECTIVES =
      List.of("special", "pending", "unusual", "express");
  private static final List<String> NOUNS = List.of("packages", "requests", "accounts", "deposits");

  private final double scale;
  private final Random random;

  public TpchQueries(double scale, long seed) {
    this.scale = scale;
    this.random = new Random(seed);
  }

  /** The text of a query, numbered from 1, with new parameters. */
  public String draw(int query) {
    Map<String, Object> parameters = parameters(query);
    String sql = SqlFiles.read("q" + query + ".sql");
    for (Map.Entry<String, Object> parameter : parameters.entrySet()) {
      sql = sql.replace("{" + parameter.getKey() + "}", parameter.getValue().toString());
    }
    return sql;
  }

  private Map<String, Object> parameters(int query) {
    return switch (query) {
      case 1 -> Map.of("delta", between(60, 120));
      case 2 -> Map.of("size", between(1, 50), "type", typeWords(2, 3), "region", region());
      case 3 ->
          Map.of(
              "segment", pick(VALUES.getMarketSegments()),
              "date", LocalDate.of(1995, 3, between(1, 31)));
      case 4, 15 -> Map.of("date", month("1993-01-01", "1997-10-01"));
      case 5 -> Map.of("region", region(), "date", year());
      case 6 ->
          Map.of("date", year(), "discount", "0.0" + between(2, 9), "quantity", between(24, 25));
      case 7 -> {
        List<String> nations = distinct(2, VALUES.getNations().getValues());
        yield Map.of("nation1", nations.get(0), "nation2", nations.get(1));
      }
      case 8 -> {
        Distribution nations = VALUES.getNations();
        int nation = random.nextInt(nations.size());
        // The generator keeps a nation's region key as its weight.
        String region = VALUES.getRegions().getValue(nations.getWeight(nation));
        yield Map.of("nation", nations.getValue(nation), "region", region, "type", typeWords(0, 3));
      }
      case 9 -> Map.of("color", color());
      case 10 -> Map.of("date", month("1993-02-01", "1995-01-01"));
      case 11 -> Map.of("nation", nation(), "fraction", stockFraction());
      case 12 ->
          Map.of("modes", quoted(distinct(2, VALUES.getShipModes().getValues())), "date", year());
      case 13 -> Map.of("word1", pick(ADJECTIVES), "word2", pick(NOUNS));
      case 14 -> Map.of("date", month("1993-01-01", "1997-12-01"));
      case 16 ->
          Map.of(
              "brand", brand(),
              "type", typeWords(0, 2),
              "sizes", String.join(", ", distinct(8, numbers(1, 50))));
      case 17 -> Map.of("brand", brand(), "container", pick(VALUES.getPartContainers()));
      case 18 -> Map.of("quantity", between(312, 315));
      case 19 ->
          Map.of(
              "brand1", brand(),
              "brand2", brand(),
              "brand3", brand(),
              "quantity1", between(1, 10),
              "quantity2", between(10, 20),
              "quantity3", between(20, 30));
      case 20 -> Map.of("color", color(), "date", year(), "nation", nation());
      case 21 -> Map.of("nation", nation());
      case 22 -> Map.of("codes", quoted(distinct(7, numbers(10, 34))));
      default ->
          throw new IllegalArgumentException(
              "TPC-H has queries 1 to " + COUNT + ", but not " + query);
    };
  }

  private String stockFraction() {
    return new BigDecimal("0.0001")
        .divide(BigDecimal.valueOf(scale), new MathContext(4))
        .toPlainString();
  }

  private String region() {
    return pick(VALUES.getRegions());
  }

  private String nation() {
    return pick(VALUES.getNations());
  }

  private String color() {
    return pick(VALUES.getPartColors());
  }

  private String brand() {
    return "Brand#" + between(1, 5) + between(1, 5);
  }

  /** Some of the three words of a part type. */
  private String typeWords(int from, int to) {
    return String.join(" ", List.of(pick(VALUES.getPartTypes()).split(" ", 3)).subList(from, to));
  }

  private LocalDate year() {
    return LocalDate.of(between(1993, 1997), 1, 1);
  }

  private LocalDate month(String first, String last) {
    LocalDate start = LocalDate.parse(first);
    return start.plusMonths(
        between(0, (int) ChronoUnit.MONTHS.between(start, LocalDate.parse(last))));
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private String pick(Distribution distribution) {
    return pick(distribution.getValues());
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  private List<String> distinct(int count, List<String> values) {
    List<String> shuffled = new ArrayList<>(values);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  private static List<String> numbers(int least, int most) {
    return IntStream.rangeClosed(least, most).mapToObj(Integer::toString).toList();
  }

  private static String quoted(List<String> values) {
    return values.stream().collect(Collectors.joining("', '", "'", "'"));
  }
}
