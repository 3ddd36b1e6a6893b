package dev.stele.benchmarks;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The answers to queries that several clients took from one queue.
 *
 * @param millis from when all had connected until the last answer
 */
record Crowd(List<Answer> answers, double millis) {
  static Crowd ask(List<String> queries, int clients, BusyClients.Connector connector)
      throws SQLException {
    BlockingQueue<SqlSession> idle = new LinkedBlockingQueue<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
      while (idle.size() < clients) {
        idle.add(new SqlSession.Plain(connector.connect()));
      }
      List<Callable<Answer>> calls =
          queries.stream().<Callable<Answer>>map(sql -> () -> ask(idle, sql)).toList();
      long start = System.nanoTime();
      List<Answer> answers = new ArrayList<>();
      for (Future<Answer> answer : threads.invokeAll(calls)) {
        answers.add(answer.get());
      }
      return new Crowd(answers, Timings.millisSince(start));
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("A query failed: " + e.getMessage(), e);
    } finally {
      for (SqlSession session : idle) {
        session.close();
      }
    }
  }

  private static Answer ask(BlockingQueue<SqlSession> idle, String sql) throws SQLException {
    SqlSession session = idle.remove();
    try {
      return session.query(sql);
    } finally {
      idle.add(session);
    }
  }
}
