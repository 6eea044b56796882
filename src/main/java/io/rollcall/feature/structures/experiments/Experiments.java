package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.SetSource;
import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.Definitions;
import io.rollcall.feature.structures.Kind;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An app's experiments, and the bitmap of each arm. Every method blocks. */
@Singleton
record Experiments(Definitions definitions, Bitmaps bitmaps) implements SetSource {
    private static final Kind<Design> KIND = new Kind<>("experiment", Design.class);

    record Experiment(String name, Map<String, Double> arms, double coverage, String salt) {
        static Experiment of(Definition<Design> experiment) {
            Design design = experiment.spec();
            return new Experiment(experiment.name(), design.arms(), design.coverage(), design.salt());
        }
    }

    /** An experiment, with the number of users in each arm. */
    record Enrolled(@JsonUnwrapped Experiment experiment, Map<String, Long> users) {}

    Defined<Experiment> define(String app, String name, ExperimentPatch plan) {
        return definitions
                .define(
                        app,
                        KIND,
                        name,
                        before ->
                                before.map(design -> plan.change(name, design)).orElseGet(() -> plan.start(name)))
                .map(Experiment::of);
    }

    List<Experiment> list(String app) {
        return definitions.all(app, KIND).stream().map(Experiment::of).toList();
    }

    Enrolled describe(String app, String name) {
        Definition<Design> experiment = definitions.get(app, KIND, name);
        Map<String, Long> users = new TreeMap<>();
        armNames(experiment).forEach(arm -> users.put(arm, bitmaps.count(experiment.app(), arm(experiment, arm))));
        return new Enrolled(Experiment.of(experiment), users);
    }

    void delete(String app, String name) {
        definitions.delete(app, KIND, name);
    }

    Definition<Design> get(App app, String name) {
        return definitions.get(app, KIND, name);
    }

    Definition<Design> get(String app, String name) {
        return definitions.get(app, KIND, name);
    }

    List<Definition<Design>> all(App app) {
        return definitions.all(app, KIND);
    }

    @Override
    public String kind() {
        return "arm";
    }

    @Override
    public List<Bitmap> bitmaps(App app, List<String> names) {
        Definition<Design> experiment = get(app, names.get(0));
        String arm = names.get(1);
        if (!experiment.spec().arms().containsKey(arm)) {
            throw new NotFound(noSuchArm(experiment, arm));
        }
        return List.of(arm(experiment, arm));
    }

    @Override
    public List<Bitmap> known(App app) {
        return all(app).stream().flatMap(Experiments::arms).toList();
    }

    static String noSuchArm(Definition<Design> experiment, String arm) {
        return "experiment %s has no arm %s; its arms are %s"
                .formatted(
                        quote(experiment.name()),
                        quote(arm),
                        armNames(experiment).stream().map(Refusal::quote).toList());
    }

    static List<String> armNames(Definition<Design> experiment) {
        return List.copyOf(experiment.spec().arms().keySet());
    }

    static Stream<Bitmap> arms(Definition<Design> experiment) {
        return armNames(experiment).stream().map(arm -> arm(experiment, arm));
    }

    private static Bitmap arm(Definition<Design> experiment, String name) {
        return experiment.bitmap("arm", name);
    }
}
