package io.rollcall.feature.structures.experiments;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    /** The examples of Newcombe, "Two-sided confidence intervals for the single proportion", Stat. Med. 17 (1998). */
    @ParameterizedTest
    @CsvSource({"81, 263, 0.2553, 0.3662", "15, 148, 0.0624, 0.1605", "0, 20, 0, 0.1611", "1, 29, 0.0061, 0.1718"})
    void intervalIsWilsons(int converted, int users, double low, double high) {
        Results.Rate arm = new Conversion(users, converted).against(null);
        assertEquals(low, arm.low(), 5e-5);
        assertEquals(high, arm.high(), 5e-5);
    }

    /** R's {@code prop.test(c(490, 480), c(500, 500), correct = FALSE)}, for which z is 1.854. */
    @Test
    void pValueIsThatOfThePooledZTest() {
        assertEquals(
                0.06377,
                new Conversion(500, 490).against(new Conversion(500, 480)).pValue(),
                5e-6);
    }

    @Test
    void armsWithNoSpreadOrNoUsersAreAnswered() {
        assertEquals(1, new Conversion(5, 0).against(new Conversion(9, 0)).pValue());
        assertEquals(1, new Conversion(5, 5).against(new Conversion(9, 9)).pValue());
        assertNull(new Conversion(5, 2).against(new Conversion(0, 0)).pValue());
        assertNull(new Conversion(0, 0).against(new Conversion(5, 2)).rate());
    }

    /** 70 and 30 where 80 and 20 are due lie 2.5 standard deviations off. */
    @Test
    void sizesAreTestedAgainstTheWeightsOfOpenArms() {
        var arms = Map.of("a", new Conversion(70, 0), "b", new Conversion(30, 0), "closed", new Conversion(500, 0));
        assertEquals(0.01242, Conversion.sampleRatioPValue(Map.of("a", 4.0, "b", 1.0, "closed", 0.0), arms), 5e-6);
        assertNull(Conversion.sampleRatioPValue(Map.of("a", 4.0, "b", 0.0, "closed", 0.0), arms));
    }
}
