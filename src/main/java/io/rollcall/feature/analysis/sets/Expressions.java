package io.rollcall.feature.analysis.sets;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.body.StrictJson;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads set expressions, with the audiences that they name put in their places. Both methods block. */
@Singleton
record Expressions(AudienceStore store, StrictJson json, Dates dates, Limits limits) {
    Expression asked(App app, QueryRequest request, ExpressionBody body) {
        return parser(app, name -> store.get(app, name)).parse(request, body);
    }

    /** An audience, if it had this JSON. */
    Expression saved(App app, String name, String saved) {
        return parser(app, other -> other.equals(name) ? saved : store.get(app, other))
                .parseAudience(name);
    }

    private ExpressionParser parser(App app, UnaryOperator<String> saved) {
        Map<String, ExpressionBody> read = new HashMap<>();
        return new ExpressionParser(
                new RangeParser(app, dates, limits),
                limits,
                name -> read.computeIfAbsent(name, key -> json.parse(saved.apply(key), ExpressionBody.class)));
    }
}
