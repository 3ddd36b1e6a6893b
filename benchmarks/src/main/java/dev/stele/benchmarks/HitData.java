package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * A month of web events in one wide table, in the order of their times. Sites, users, pages and
 * words are skewed, so that a few values are in many rows and most are in few.
 */
record HitData(Path folder, long rows) implements DataSet {
  static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
  static final int DAYS = 30;

  private static final String TABLE = "hits";
  private static final String COLUMNS =
      """
      (ts DATETIME NOT NULL, id BIGINT NOT NULL, site INT NOT NULL, user_id BIGINT NOT NULL,
       session_id BIGINT NOT NULL, kind VARCHAR(16), country VARCHAR(2), city VARCHAR(40),
       device VARCHAR(16), browser VARCHAR(16), os VARCHAR(16), campaign VARCHAR(40), url STRING,
       title STRING, referrer STRING, phrase STRING, status SMALLINT, latency INT, bytes INT,
       revenue DECIMAL(10,2), score DOUBLE, is_bot BOOLEAN)""";

  private static final int SITES = 2000;
  private static final int COUNTRIES = 200;
  private static final int ROWS_PER_USER = 5;
  private static final int ROWS_PER_PAGE = 8;
  private static final int ROWS_PER_PHRASE = 20;
  private static final int SECONDS_PER_SESSION = 6 * 3600;
  private static final List<String> KINDS = words("view click scroll search cart play share buy");
  private static final List<String> DEVICES = words("phone desktop tablet tv");
  private static final List<String> BROWSERS = words("chrome safari firefox edge opera other");
  private static final List<String> SYSTEMS = words("android ios windows macos linux");
  private static final List<String> FAILURES = words("404 301 500 403 503");
  private static final List<String> SYLLABLES =
      words("ba ko ri tem sul an ve dor mi pra lo chen ut fi gar ne wo stel ix jun");
  private static final List<String> VOCABULARY =
      IntStream.range(0, 20_000).mapToObj(HitData::spell).toList();

  @Override
  public List<TableDefinition> tables() {
    return List.of(
        new TableDefinition(TABLE, COLUMNS, "ts", "DISTRIBUTED BY HASH(user_id) BUCKETS 8"));
  }

  @Override
  public boolean isSorted() {
    return true;
  }

  @Override
  public void generate() {
    writeOnce(TABLE, this::write);
  }

  @Override
  public String fields(String table) {
    return "ts,id,site,user_id,session_id,kind,country,city,device,browser,os,campaign,url,title,"
        + "referrer,phrase,status,latency,bytes,revenue,score,is_bot";
  }

  /** The id of the user of this rank, from 0 for the busiest. */
  static long user(long rank) {
    return new SplittableRandom(rank).nextLong() >>> 1;
  }

  /** The id of that user's session at a second of the month. */
  static long session(long rank, long second) {
    return user(user(rank) + second / SECONDS_PER_SESSION);
  }

  static String country(int rank) {
    return Character.toString('A' + rank % 26) + Character.toString('A' + rank / 26);
  }

  static String word(int rank) {
    return VOCABULARY.get(rank);
  }

  private void write(Writer out) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    long stamped = -1;
    String stamp = "";
    for (long id = 0; id < rows; id++) {
      long second = id * DAYS * 86_400 / rows;
      if (second != stamped) {
        stamped = second;
        stamp =
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                FIRST_DAY.atStartOfDay().plusSeconds(second));
      }
      StringJoiner line = new StringJoiner(SEPARATOR, "", "\n").add(stamp).add(Long.toString(id));
      SplittableRandom page = new SplittableRandom(skewed(random, rows / ROWS_PER_PAGE));
      int site = skewed(page, SITES);
      line.add(Integer.toString(site));
      addVisitor(line, random, second);
      line.add(
          "https://"
              + word(site)
              + ".example/"
              + text(page, 4, "/")
              + "?p="
              + page.nextInt(99_999));
      line.add(text(page, 3 + page.nextInt(6), " "));
      addOrigin(line, random);
      addMeasures(line, random);
      out.write(line.toString());
    }
  }

  private void addVisitor(StringJoiner line, SplittableRandom random, long second) {
    // Half of the hits are by regulars.
    long users = rows / ROWS_PER_USER + 1;
    long rank = random.nextBoolean() ? skewed(random, users) : random.nextLong(users);
    SplittableRandom user = new SplittableRandom(~rank);
    int country = skewed(user, COUNTRIES);
    line.add(Long.toString(user(rank)))
        .add(Long.toString(session(rank, second)))
        .add(oneOf(KINDS, random))
        .add(country(country))
        .add(word(country * 100 + skewed(user, 100)))
        .add(oneOf(DEVICES, user))
        .add(oneOf(BROWSERS, user))
        .add(oneOf(SYSTEMS, user))
        .add(random.nextInt(5) == 0 ? "spring-" + word(skewed(random, 500)) : NULL);
  }

  private void addOrigin(StringJoiner line, SplittableRandom random) {
    SplittableRandom source = new SplittableRandom(~skewed(random, rows / ROWS_PER_PHRASE));
    line.add(
        random.nextBoolean()
            ? "https://www." + text(source, 1, "") + ".example/" + text(source, 2, "/")
            : NULL);
    line.add(random.nextInt(8) == 0 ? text(source, 1 + source.nextInt(4), " ") : NULL);
  }

  private static void addMeasures(StringJoiner line, SplittableRandom random) {
    line.add(random.nextInt(20) == 0 ? oneOf(FAILURES, random) : "200")
        .add(Integer.toString((int) Math.exp(4.5 + random.nextGaussian())))
        .add(Integer.toString(skewed(random, 5_000_000)))
        .add(
            random.nextInt(30) == 0
                ? BigDecimal.valueOf(skewed(random, 100_000), 2).toString()
                : NULL)
        .add(Double.toString(random.nextInt(1024) / 1024.0))
        .add(Boolean.toString(random.nextInt(12) == 0));
  }

  private static String text(SplittableRandom random, int count, String separator) {
    StringJoiner words = new StringJoiner(separator);
    for (int i = 0; i < count; i++) {
      words.add(oneOf(VOCABULARY, random));
    }
    return words.toString();
  }

  private static String oneOf(List<String> values, SplittableRandom random) {
    return values.get(skewed(random, values.size()));
  }

  /** A rank below the count, by Zipf's law: the nth is drawn 1/n as often as the first. */
  private static int skewed(SplittableRandom random, long count) {
    return (int) Math.exp(random.nextDouble() * Math.log(count + 1.0)) - 1;
  }

  private static String spell(int number) {
    StringBuilder word = new StringBuilder();
    for (int rest = number + SYLLABLES.size(); rest > 0; rest /= SYLLABLES.size()) {
      word.append(SYLLABLES.get(rest % SYLLABLES.size()));
    }
    return word.toString();
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
