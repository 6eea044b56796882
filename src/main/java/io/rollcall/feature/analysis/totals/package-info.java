/** How many events there were, and for how much: in all, and for one user. */
package io.rollcall.feature.analysis.totals;
