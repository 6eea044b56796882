package io.rollcall.engine.query;

import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.SlidingUnion;
import io.rollcall.engine.sets.Tally;
import io.rollcall.platform.time.Days;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** How the sets that a question counts follow from one segment's users in some periods. */
public sealed interface Measure {
    /** The days of each figure. */
    List<Days> windows();

    /** The periods whose users it needs, one after another. */
    List<Days> periods();

    /** A small value that differs whenever the measure does. */
    Object key();

    /** The number of figures. */
    default int size() {
        return windows().size();
    }

    /** The measure of everyone who was active in the days of each figure. */
    default Measure anyDay() {
        return this;
    }

    /** Begins a segment. {@code figures} gets each figure's users and number once they are known, unless there are none. */
    Figures start(ObjIntConsumer<Bits> figures);

    /** The figures of one segment, as they are worked out. */
    interface Figures {
        /** Takes the users of a period. Periods come in order, and those with no user may be left out. */
        void add(int period, Bits users);

        void finish();

        /** The heap that it holds. */
        long bytes();
    }

    /** The users who were active on at least so many of some days. */
    static Measure of(Days days, int minDays) {
        return minDays == 1 ? new Periods(List.of(days)) : new AtLeast(days, minDays);
    }

    /** The users in each of some periods that follow one another. */
    record Periods(List<Days> windows) implements Measure {
        @Override
        public List<Days> periods() {
            return windows;
        }

        @Override
        public Object key() {
            return List.of(windows.get(0), windows.get(windows.size() - 1));
        }

        @Override
        public Figures start(ObjIntConsumer<Bits> figures) {
            return new Figures() {
                @Override
                public void add(int period, Bits users) {
                    figures.accept(users, period);
                }

                @Override
                public void finish() {}

                @Override
                public long bytes() {
                    return 0;
                }
            };
        }
    }

    /** The users in each run of {@code width} days that lies within some days. */
    record Rolling(Days days, int width) implements Measure {
        @Override
        public List<Days> windows() {
            return days.stream()
                    .skip(width - 1L)
                    .map(last -> Days.endingOn(last, width))
                    .toList();
        }

        @Override
        public List<Days> periods() {
            return days.stream().map(Days::of).toList();
        }

        @Override
        public Object key() {
            return this;
        }

        @Override
        public Figures start(ObjIntConsumer<Bits> figures) {
            SlidingUnion window = new SlidingUnion(width);
            return new Figures() {
                private int next;

                @Override
                public void add(int period, Bits users) {
                    while (next < period) {
                        add(next, Bits.empty());
                    }
                    window.add(users);
                    if (++next >= width) {
                        figures.accept(window.bits(), next - width);
                    }
                }

                @Override
                public void finish() {
                    if (next < days.length()) {
                        add(days.length() - 1, Bits.empty());
                    }
                }

                @Override
                public long bytes() {
                    return window.bytes();
                }
            };
        }
    }

    /** A measure of how many of some days each user was active on. */
    sealed interface Frequency extends Measure {
        Days days();

        void figures(Tally tally, ObjIntConsumer<Bits> figures);

        @Override
        default List<Days> windows() {
            return List.of(days());
        }

        @Override
        default List<Days> periods() {
            return days().stream().map(Days::of).toList();
        }

        @Override
        default Object key() {
            return this;
        }

        @Override
        default Measure anyDay() {
            return new AtLeast(days(), 1);
        }

        @Override
        default Figures start(ObjIntConsumer<Bits> figures) {
            Tally tally = new Tally();
            return new Figures() {
                @Override
                public void add(int period, Bits users) {
                    tally.add(users);
                }

                @Override
                public void finish() {
                    figures(tally, figures);
                }

                @Override
                public long bytes() {
                    return tally.bytes();
                }
            };
        }
    }

    record AtLeast(Days days, int minDays) implements Frequency {
        @Override
        public void figures(Tally tally, ObjIntConsumer<Bits> figures) {
            figures.accept(tally.atLeast(minDays), 0);
        }
    }

    /** The users who were active on exactly 1, 2, … of some days. */
    record Histogram(Days days) implements Frequency {
        @Override
        public int size() {
            return days.length();
        }

        @Override
        public void figures(Tally tally, ObjIntConsumer<Bits> figures) {
            tally.codes().each(tally.atLeast(1), (users, times) -> figures.accept(users, times - 1));
        }
    }
}
