package io.rollcall.platform.files.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a sender should know about an import that went through. Only the first of each kind is kept. */
public final class ImportWarnings {
    private static final int KEPT = 100;

    private final Map<String, String> byKind = new LinkedHashMap<>();

    public void add(String warning) {
        add(warning, () -> warning);
    }

    public void add(String kind, Supplier<String> warning) {
        if (byKind.size() < KEPT) {
            byKind.computeIfAbsent(kind, first -> warning.get());
        }
    }

    public List<String> list() {
        return List.copyOf(byKind.values());
    }
}
