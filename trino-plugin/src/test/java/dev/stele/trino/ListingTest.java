package dev.stele.trino;

import static dev.stele.trino.SharedTrino.STELE;
import static dev.stele.trino.SharedTrino.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import org.junit.jupiter.api.Test;

class ListingTest {
  private static final Session SESSION = SharedTrino.schema("listing");

  @Test
  void describesATable() {
    STELE.execute("CREATE TABLE listing.Pets (Id INT NOT NULL COMMENT 'its tag', name CHAR(5)) COMMENT 'at home'");
    assertThat(rows(SESSION, "SHOW TABLES")).contains("pets");
    assertThat(rows(SESSION, "DESCRIBE pets")).containsExactly("id|integer||its tag", "name|varchar(5)||");
    assertThat(rows(SESSION, "SHOW CREATE TABLE pets").getFirst()).contains("NOT NULL", "COMMENT 'at home'");
  }
}
