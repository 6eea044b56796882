package io.rollcall.bench.data;

import io.rollcall.bench.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A {@link ShopLog} or {@link JourneyLog} in a DuckDB file of its own, as the table {@code events}. */
public final class ShopTable implements AutoCloseable {
    private final Path file = Scratch.directory().resolve("shop.duckdb");
    private final Connection connection;
    private final Statement sql;

    public ShopTable() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        sql = connection.createStatement();
    }

    /** DuckDB is told that the ids are UUIDs, which makes its file smaller and its answers faster. */
    public void load(Path csv) throws SQLException {
        sql.execute("""
                CREATE TABLE events AS SELECT "user" AS id, * EXCLUDE ("user")
                FROM read_csv('%s', types = {'user': 'UUID', 'time': 'TIMESTAMP'})
                """.formatted(csv));
        sql.execute("CHECKPOINT");
    }

    /** Loads a {@link JourneyLog} as it is, into the table {@code sent}. */
    public void loadJourneys(Path csv) throws SQLException {
        sql.execute("""
                CREATE TABLE sent AS FROM read_csv('%s', types = {
                  'event_id': 'UUID', 'user': 'VARCHAR', 'anonymous_id': 'UUID', 'time': 'TIMESTAMP', 'amount': 'DECIMAL(18, 2)'})
                """.formatted(csv));
        sql.execute("CHECKPOINT");
    }

    /** Makes {@code events} of those rows: each once, in order of time, and with a number for the person as its {@code id}. */
    public void resolvePeople() throws SQLException {
        sql.execute("""
                CREATE TABLE events AS
                WITH links AS (
                  SELECT anonymous_id, arg_min("user", time) AS owner FROM sent WHERE "user" IS NOT NULL GROUP BY ALL)
                SELECT hash(coalesce("user", owner, 'visitor ' || anonymous_id)) AS id, time, event, platform, country, source, amount
                FROM (SELECT DISTINCT * FROM sent) LEFT JOIN links USING (anonymous_id) ORDER BY time
                """);
        sql.execute("CHECKPOINT");
    }

    public long bytes() throws IOException {
        return Files.size(file);
    }

    /** Each row's last column, under its other columns with blanks between them. */
    public Map<String, Long> figures(String query) throws SQLException {
        Map<String, Long> figures = new HashMap<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            int last = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                StringJoiner labels = new StringJoiner(" ");
                for (int column = 1; column < last; column++) {
                    labels.add(rows.getString(column));
                }
                figures.put(labels.toString(), rows.getLong(last));
            }
        }
        return figures;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
