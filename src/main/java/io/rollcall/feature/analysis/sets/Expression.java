package io.rollcall.feature.analysis.sets;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A set of users, built from stored sets. It is worked out for one segment at a time. */
sealed interface Expression {
    /** Its users in a segment, given those of any stored set. */
    Bits users(Function<Stored, Bits> read);

    Stream<Stored> stored();

    /** The stored sets that the question names itself, and not through an audience. */
    Stream<Stored> asked();

    /** A set that is read, and not worked out from others. */
    sealed interface Stored extends Expression {
        @Override
        default Bits users(Function<Stored, Bits> read) {
            return read.apply(this);
        }

        @Override
        default Stream<Stored> stored() {
            return Stream.of(this);
        }

        @Override
        default Stream<Stored> asked() {
            return stored();
        }
    }

    /** A stored set of those who did some events. */
    sealed interface OfEvents extends Stored {
        EventFilter filter();
    }

    /** Active on at least {@code minDays} of some days. */
    record Active(EventFilter filter, Days days, int minDays) implements OfEvents {}

    /** Active at any time up to a day, even on days that {@code keepDays} has deleted. */
    record Ever(EventFilter filter, LocalDate last) implements OfEvents {}

    /** Active on at least {@code minDays} of any {@code width} days in a row among some days. */
    record Often(EventFilter filter, Days days, int minDays, int width) implements OfEvents {}

    /** Had at least {@code minTimes} kept events on some days, whose sum is at least {@code minAmount} unless that is none. */
    record Total(EventFilter filter, Days days, int minTimes, long minAmount) implements OfEvents {}

    /** Did the filter's event for the first time on one of some days, and did it with the filter's tags on that day. */
    record FirstSeen(EventFilter filter, Days days) implements OfEvents {}

    /** Those of some users whom the app knows. */
    record Listed(List<UserId> users) implements Stored {}

    /** A set that another feature works out, such as those with a streak. */
    record Computed(String kind, List<String> terms) implements Stored {}

    /** A set that another feature keeps, such as a flag. */
    record Named(String kind, List<String> names) implements Stored {}

    /** Those who have one of some values of a trait. */
    record WithTrait(String name, List<String> values) implements Stored {}

    /** All whom the app knows. */
    record Known() implements Stored {}

    /** The operands, folded from the left. */
    record Combined(Operator operator, List<Expression> operands) implements Expression {
        @Override
        public Bits users(Function<Stored, Bits> read) {
            Bits users = operands.get(0).users(read);
            for (Expression operand : operands.subList(1, operands.size())) {
                users = switch (operator) {
                    case AND -> users.isEmpty() ? users : users.and(operand.users(read));
                    case MINUS -> users.isEmpty() ? users : users.minus(operand.users(read));
                    case OR -> users.or(operand.users(read));
                    case XOR -> users.xor(operand.users(read));
                };
            }
            return users;
        }

        @Override
        public Stream<Stored> stored() {
            return operands.stream().flatMap(Expression::stored);
        }

        @Override
        public Stream<Stored> asked() {
            return operands.stream().flatMap(Expression::asked);
        }
    }

    /** An audience. In it, a name that the app has not seen is no mistake, and matches nobody. */
    record Saved(Expression expression) implements Expression {
        @Override
        public Bits users(Function<Stored, Bits> read) {
            return expression.users(read);
        }

        @Override
        public Stream<Stored> stored() {
            return expression.stored();
        }

        @Override
        public Stream<Stored> asked() {
            return Stream.empty();
        }
    }

    enum Operator {
        AND,
        OR,
        XOR,
        MINUS
    }
}
