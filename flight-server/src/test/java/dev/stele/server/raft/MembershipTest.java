package dev.stele.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A group is written as its voters' digits, a slash, and its listeners' digits. */
class MembershipTest {
  @Test
  void aNodeEntersAsAListenerOnceItRunsAndVotesOnceItIsReady() {
    assertThat(step("1/", "12/", "1", "1")).isEmpty();
    assertThat(step("1/", "12/", "12", "12")).contains(group("1/2"));
    assertThat(step("1/2", "12/", "12", "1")).isEmpty();
    assertThat(step("1/2", "12/", "12", "12")).contains(group("12/"));
    assertThat(step("1/2", "1/2", "12", "12")).isEmpty();
  }

  @Test
  void aReplacementVotesOnlyAfterTheDeadVoterHasGone() {
    assertThat(step("123/4", "1234/", "124", "124")).isEmpty();
    assertThat(step("123/4", "124/", "124", "124")).contains(group("12/4"));
    assertThat(step("12/4", "124/", "124", "124")).contains(group("124/"));
  }

  @Test
  void aVoterStaysWhileTheOthersCouldNotDoWithoutIt() {
    assertThat(step("123/", "13/", "12", "12")).isEmpty();
    assertThat(step("123/", "1/", "12", "12")).contains(group("12/"));
    assertThat(step("1/2", "2/", "12", "12")).contains(group("12/"));
  }

  private static Optional<Members> step(String now, String wanted, String running, String ready) {
    return Membership.step(group(now), group(wanted), nodes(running), nodes(ready));
  }

  private static Members group(String text) {
    String[] parts = text.split("/", -1);
    return new Members(nodes(parts[0]), nodes(parts[1]));
  }

  private static Set<Long> nodes(String digits) {
    return digits.chars().mapToObj(digit -> (long) digit - '0').collect(Collectors.toSet());
  }
}
