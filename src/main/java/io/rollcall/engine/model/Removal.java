package io.rollcall.engine.model;

import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Something that is taken out of an app's days. The store, the sample and a replay all go by the same rule. */
public sealed interface Removal {
    /** The days that it changes. */
    Days days();

    /** What is left of an event on one of those days, or null if nothing is. */
    @Nullable
    Combination leaves(Combination combination);

    /** Its stored form, in words of ASCII. */
    String text();

    static Removal parse(String text) {
        String[] words = text.split(" ", -1);
        if (words[0].equals("tag")) {
            return new OfTag(App.unescape(words[1]));
        }
        Days days = new Days(LocalDate.parse(words[2]), LocalDate.parse(words[3]));
        return words[0].equals("import")
                ? new OfImport(words[1], days)
                : new OfDays(Combination.parse(words[1]).event(), days);
    }

    /** The events of one name on some days or, with no name, all events. */
    record OfDays(@Nullable EventName event, Days days) implements Removal {
        @Override
        public @Nullable Combination leaves(Combination combination) {
            return event == null || event.equals(combination.event()) ? null : combination;
        }

        @Override
        public String text() {
            return "days " + (event == null ? "*" : "e=" + App.escape(event.text())) + " " + days.first() + " "
                    + days.last();
        }
    }

    /** A tag, with all its values. Its events and their users stay. */
    record OfTag(String key) implements Removal {
        public OfTag {
            key = Names.composed(key);
        }

        @Override
        public Days days() {
            return Days.ALL;
        }

        @Override
        public Combination leaves(Combination combination) {
            return combination.withoutTag(key);
        }

        @Override
        public String text() {
            return "tag " + App.escape(key);
        }
    }

    /** The rows of one import, which lie within some days. */
    record OfImport(String id, Days days) implements Removal {
        @Override
        public @Nullable Combination leaves(Combination combination) {
            return id.equals(combination.importId()) ? null : combination;
        }

        @Override
        public String text() {
            return "import " + id + " " + days.first() + " " + days.last();
        }
    }
}
