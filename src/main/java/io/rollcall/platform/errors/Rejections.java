package io.rollcall.platform.errors;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.List;

/** The bad lines of one batch or file: all are counted, and the first hundred are kept. Not thread-safe. */
public final class Rejections {
    private static final int KEPT = 100;

    @RegisterForReflection
    public record Line(long line, String detail) {}

    private final List<Line> first = new ArrayList<>();
    private long count;

    public void add(long line, String detail) {
        if (count++ < KEPT) {
            first.add(new Line(line, detail));
        }
    }

    /** Whether a further line would only be counted. */
    public boolean isFull() {
        return count >= KEPT;
    }

    public long count() {
        return count;
    }

    public List<Line> first() {
        return List.copyOf(first);
    }
}
