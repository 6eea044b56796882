package io.rollcall.feature.imports.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.model.Warnings;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The event names and tags of one file. Rows repeat a few combinations, so each is parsed and admitted once. */
public final class Labels {
    private static final long MAX_BYTES = 8 << 20;

    private final App app;
    private final Vocabulary vocabulary;
    private final @Nullable String importId;
    private final Warnings warnings;
    private final Map<List<String>, Label> known = new HashMap<>();
    private long bytes;

    /** One event name, or none, with its tags. */
    public final class Label {
        private final List<String> texts;
        private final Combination given;
        private @Nullable Combination stored;

        private Label(List<String> texts, Combination given) {
            this.texts = texts;
            this.given = given;
        }

        /** As {@link Labels#of} takes them. */
        public List<String> texts() {
            return texts;
        }

        public boolean hasCurrency() {
            return given.tags().stream().anyMatch(tag -> tag.key().equals(Tag.CURRENCY));
        }

        public Label inCurrency(String code) {
            return of(
                    Stream.concat(texts.stream(), Stream.of(Tag.CURRENCY, code)).toList());
        }

        /** What a row is written as. The first call takes places in the app's vocabulary, where there are any. */
        public Combination admit() {
            if (stored == null) {
                Combination admitted = vocabulary
                        .admit(app, List.of(given))
                        .await()
                        .indefinitely()
                        .getOrDefault(given, given);
                warnings.note(given, admitted);
                stored = admitted.from(importId);
            }
            return stored;
        }
    }

    public Labels(App app, Vocabulary vocabulary, @Nullable String importId) {
        this.importId = importId;
        this.app = app;
        this.vocabulary = vocabulary;
        warnings = vocabulary.warnings();
    }

    /** For an event's name, which is empty if it has none, followed by each tag's name and value. */
    public Label of(List<String> texts) {
        Label label = known.get(texts);
        if (label == null) {
            label = parse(texts);
            bytes += label.given.bytes();
            if (bytes > MAX_BYTES) {
                known.clear();
                bytes = 0;
            }
            known.put(texts, label);
        }
        return label;
    }

    /** Which names were stored as {@link Vocabulary#OTHER}. */
    public List<String> warnings() {
        return warnings.list();
    }

    private Label parse(List<String> texts) {
        List<Tag> tags = new ArrayList<>();
        for (int i = 1; i < texts.size(); i += 2) {
            tags.add(new Tag(texts.get(i), texts.get(i + 1)));
        }
        if (tags.size() > Tag.MAX_PER_EVENT) {
            throw new BadInput("the row has %d tags; give at most %d".formatted(tags.size(), Tag.MAX_PER_EVENT));
        }
        return new Label(texts, Combination.of(texts.get(0).isEmpty() ? null : new EventName(texts.get(0)), tags));
    }
}
