package io.rollcall.feature.imports.traits;

import io.rollcall.engine.traits.CodeBatch;
import io.rollcall.engine.traits.Trait;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.engine.traits.TraitPages;
import io.rollcall.engine.traits.changes.TraitBacklog;
import io.rollcall.engine.traits.changes.TraitWriter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Sets users' traits from a file. */
@Singleton
public record TraitImports(
        TraitCodes codes, TraitPages pages, TraitWriter writer, TraitBacklog backlog, RedisCalls calls) {
    private static final int ROWS_AT_ONCE = 8192;
    /** About 10 MB. Each write covers whole pages, so a larger one makes fewer. */
    private static final int MAX_HELD = 1 << 20;

    /** Blocks. */
    public TraitReport load(App app, TraitOptions options, InputStream body, SizeLimits sizes) throws IOException {
        ImportWarnings warnings = new ImportWarnings();
        try (Upload upload = new Upload(body, options.charset(), options.sheet(), sizes, warnings);
                TraitRows rows = new TraitRows()) {
            TraitFile file = new TraitFile(
                    upload,
                    options,
                    app.noUser(),
                    warnings,
                    rows,
                    codes.all(app).stream().map(Trait::name).toList());
            List<ColumnValues> columns = file.read();
            Map<String, Set<String>> values = new HashMap<>();
            columns.stream()
                    .filter(ColumnValues::isTrait)
                    .forEach(column ->
                            values.put(TraitChange.checkedName(column.name), new LinkedHashSet<>(column.values())));
            codes.objection(app, values).ifPresent(why -> {
                throw new Conflict(why + ". Nothing was changed");
            });
            if (!options.dryRun()) {
                write(app, columns, rows);
            }
            return file.report();
        }
    }

    private void write(App app, List<ColumnValues> columns, TraitRows rows) throws IOException {
        backlog.requireNone(app);
        Runnable sameRedis = calls.failoverCheck();
        List<Target> targets = IntStream.range(0, columns.size())
                .filter(n ->
                        columns.get(n).isTrait() && !columns.get(n).values().isEmpty())
                .mapToObj(n -> new Target(app, n, columns.get(n)))
                .toList();
        int[] held = {0};
        rows.read(columns.size(), ROWS_AT_ONCE, run -> {
            List<Position> users = writer.positions(app, run.users());
            targets.forEach(target -> target.add(users, run.numbers()[target.column]));
            held[0] += users.size() * targets.size();
            if (held[0] >= MAX_HELD) {
                targets.forEach(Target::flush);
                held[0] = 0;
            }
        });
        targets.forEach(Target::flush);
        sameRedis.run();
        if (!targets.stream().allMatch(target -> codes.confirm(target.admitted))) {
            throw new Conflict("a trait was deleted while the file was written; send it again");
        }
    }

    /** A column on its way into its trait. */
    private final class Target {
        private final int column;
        private final Map<String, Trait.Code> admitted;
        private final List<Trait.Code> byNumber;
        private CodeBatch batch = new CodeBatch();

        Target(App app, int column, ColumnValues values) {
            this.column = column;
            admitted = codes.admit(app, TraitChange.checkedName(values.name), values.values());
            if (!admitted.keySet().containsAll(values.values())) {
                throw new Conflict(TraitCodes.noRoom(values.name));
            }
            byNumber = values.values().stream().map(admitted::get).toList();
        }

        void add(List<Position> users, short[] numbers) {
            for (int row = 0; row < users.size(); row++) {
                if (numbers[row] > 0) {
                    batch.add(users.get(row), byNumber.get(numbers[row] - 1).number());
                }
            }
        }

        void flush() {
            pages.write(byNumber.get(0).trait(), batch, false);
            batch = new CodeBatch();
        }
    }
}
