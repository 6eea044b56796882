/** Saved views of the dashboard. */
package io.rollcall.feature.reports;
