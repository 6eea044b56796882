package io.rollcall.feature.access;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Rule;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** One rule, or an array of them. */
@JsonDeserialize(using = RuleBody.Reader.class)
@RegisterForReflection(targets = {RuleBody.Reader.class, RuleRequest.class})
record RuleBody(List<RuleRequest> requests, boolean array) {
    private static final int MAX_RULES = 10_000;

    static final class Reader extends JsonDeserializer<RuleBody> {
        @Override
        public RuleBody deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return parser.isExpectedStartArrayToken()
                    ? new RuleBody(
                            context.readValue(
                                    parser,
                                    context.getTypeFactory().constructCollectionType(List.class, RuleRequest.class)),
                            true)
                    : new RuleBody(List.of(context.readValue(parser, RuleRequest.class)), false);
        }
    }

    /** Checks them all. */
    List<Rule> toRules(ListName list, Clock clock) {
        if (requests.size() > MAX_RULES) {
            throw new TooLarge("the array has %d rules; send up to %d at a time, or load addresses as a feed"
                    .formatted(requests.size(), MAX_RULES));
        }
        List<Rule> rules = new ArrayList<>();
        for (RuleRequest request : requests) {
            try {
                rules.add(request.toRule(list, clock));
            } catch (BadInput e) {
                throw array ? new BadInput("rule %d: %s".formatted(rules.size() + 1, e.detail())) : e;
            }
        }
        return rules;
    }
}
