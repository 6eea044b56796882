package io.rollcall.feature.structures.experiments;

import io.rollcall.engine.query.kept.CurrencySums;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** The figures of an experiment: for all of its users and for each group of them, a cell for each arm. It is for any number of threads. */
final class ArmTable {
    static final class Cell {
        final CurrencySums amounts = new CurrencySums();
        long users;
        long converted;

        private void add(Cell other) {
            users += other.users;
            converted += other.converted;
            amounts.add(other.amounts);
        }
    }

    /** Why a figure may be wrong. */
    enum Doubt {
        ENROLMENT(
                "an earlier release enrolled some users, and did not store when; they count as enrolled from the start"),
        ORDER(
                "some goals lie on the day of the user's enrolment, and one of the two has no time; they count as conversions"),
        AMOUNT("some conversions were not kept as events, so amount leaves out what they may have had");

        final String warning;

        Doubt(String warning) {
            this.warning = warning;
        }
    }

    final Set<Doubt> doubts = new ConcurrentSkipListSet<>();
    private final List<String> arms;
    private final List<Cell> cells;

    ArmTable(List<String> arms, int groups) {
        this.arms = arms;
        cells = Stream.generate(Cell::new).limit((1L + groups) * arms.size()).toList();
    }

    /** Takes a segment's cells, group by group. Every user is in one group, so the groups add up to all. */
    synchronized void add(List<Cell> found) {
        for (int n = 0; n < found.size(); n++) {
            cells.get(n % arms.size()).add(found.get(n));
            if (cells.size() > arms.size()) {
                cells.get(arms.size() + n).add(found.get(n));
            }
        }
    }

    /** The group is -1 for all users. */
    synchronized Results.Group results(int group, Design design, String control) {
        List<Cell> own = cells.subList((1 + group) * arms.size(), (2 + group) * arms.size());
        Map<String, Conversion> conversions = new TreeMap<>();
        for (int arm = 0; arm < arms.size(); arm++) {
            conversions.put(arms.get(arm), new Conversion(own.get(arm).users, own.get(arm).converted));
        }
        Map<String, Results.Arm> results = new TreeMap<>();
        conversions.forEach((arm, conversion) -> results.put(
                arm,
                new Results.Arm(
                        conversion.against(arm.equals(control) ? null : conversions.get(control)),
                        own.get(arms.indexOf(arm)).amounts.revenue())));
        return new Results.Group(results, Conversion.sampleRatioPValue(design.arms(), conversions));
    }
}
