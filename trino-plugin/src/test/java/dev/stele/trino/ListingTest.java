package dev.stele.trino;

import static dev.stele.trino.SharedTrino.STELE;
import static dev.stele.trino.SharedTrino.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.trino.settings.SteleConfig;
import io.trino.Session;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListingTest {
  private static final Session SESSION = SharedTrino.schema("listing");

  @Test
  void describesATable() {
    STELE.execute(
        "CREATE TABLE listing.Pets (Id INT NOT NULL COMMENT 'its tag', name CHAR(5)) COMMENT 'at home'");
    assertThat(rows(SESSION, "SHOW TABLES")).contains("pets");
    assertThat(rows(SESSION, "DESCRIBE pets"))
        .containsExactly("id|integer||its tag", "name|varchar(5)||");
    assertThat(rows(SESSION, "SHOW CREATE TABLE pets").getFirst())
        .contains("NOT NULL", "COMMENT 'at home'");
  }

  @Test
  void findsNamesInAnyCaseUnlessTheyAreAmbiguous() {
    STELE.execute("CREATE DATABASE Listing_Mixed");
    STELE.execute("CREATE TABLE Listing_Mixed.Twin (Id INT)");
    STELE.execute("INSERT INTO Listing_Mixed.Twin VALUES (7)");
    assertThat(rows(SESSION, "SELECT ID FROM listing_mixed.TWIN")).containsExactly("7");

    STELE.execute("CREATE TABLE Listing_Mixed.twin (Id INT)");
    assertThatThrownBy(() -> rows(SESSION, "SELECT * FROM listing_mixed.twin"))
        .hasMessageContainingAll("ambiguous", "Listing_Mixed.Twin", "Listing_Mixed.twin");
    assertThat(rows(SESSION, "SHOW TABLES FROM listing_mixed")).containsExactly("twin");
  }

  @Test
  void givesStatisticsThatFollowAPushedFilter() {
    STELE.execute(
        "CREATE TABLE listing.measured (n INT, day DATE, price DECIMAL(9,2), note STRING)");
    assertThat(rows(SESSION, "SHOW STATS FOR measured"))
        .contains("null|null|null|null|0.0|null|null");
    STELE.execute(
        """
        INSERT INTO listing.measured VALUES (1, '2024-01-01', 1.25, 'a'), (2, '2024-01-01', 2.5, NULL),
          (3, '2024-03-01', 9.75, 'b'), (4, '2024-03-01', 9.75, 'b')""");
    assertThat(rows(SESSION, "SHOW STATS FOR measured"))
        .containsExactly(
            "n|null|4.0|0.0|null|1|4",
            "day|null|2.0|0.0|null|2024-01-01|2024-03-01",
            "price|null|3.0|0.0|null|1.25|9.75",
            "note|null|2.0|0.25|null|null|null",
            "null|null|null|null|4.0|null|null");
    assertThat(rows(SESSION, "SHOW STATS FOR (SELECT n FROM measured WHERE n IN (1, 3))"))
        .containsExactly("n|null|2.0|0.0|null|1|3", "null|null|null|null|2.0|null|null");
  }

  @Test
  void namesTheFaultInACatalogsProperties() {
    assertThatThrownBy(() -> SteleConfig.of(Map.of("stele.user", "root")))
        .hasMessageContaining("needs the property stele.url");
    assertThatThrownBy(() -> SteleConfig.of(Map.of("stele.uri", "127.0.0.1")))
        .hasMessageContaining("Unknown catalog property stele.uri");
  }
}
