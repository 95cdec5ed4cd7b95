#include "client/command/study/statistics.h"

#include <math.h>

#include "base/memory.h"

static const double TAIL = 0.025;

/* The chance that Student's |t| is below sqrt(freedom) * tan(angle): Abramowitz and Stegun, 26.7.3
 * and 26.7.4. */
static double chance_within(double angle, size_t freedom)
{
    const double cosine = cos(angle);
    double sum = 0, term = freedom % 2 ? cosine : 1;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

static double student_factor(size_t freedom)
{
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2;
        *(chance_within(middle, freedom) < 1 - 2 * TAIL ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan(low);
}

/* That exactly `below` of `count` runs are faster than the true 95th percentile. */
static double chance_of(size_t below, size_t count)
{
    double k = (double)below, n = (double)count;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(0.95) +
               (n - k) * log(0.05));
}

/* From the order of the runs alone, so it holds whatever their distribution. */
static interval percentile_interval(const double *rising, size_t count)
{
    interval bounds = {NAN, NAN};
    double tail = 0;
    for (size_t i = 0; i < count && (tail += chance_of(i, count)) <= TAIL; i++)
        bounds.low = rising[i];
    tail = 0;
    for (size_t i = count; i > 0 && (tail += chance_of(i, count)) <= TAIL; i--)
        bounds.high = rising[i - 1];
    return bounds;
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    if (isnan(first) || isnan(second))
        return (isnan(first) != 0) - (isnan(second) != 0);
    return (first > second) - (first < second);
}

statistics statistics_of(const double *times, size_t count)
{
    double *rising = MUSTER_NEW(double, count), sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += rising[i] = times[i];
    qsort(rising, count, sizeof *rising, compare_times);
    const double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (times[i] - mean) * (times[i] - mean);
    const double sd = count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
    const double margin = student_factor(count - 1) * sd / sqrt((double)count);

    statistics found = {
        .mean = mean,
        .sd = sd,
        .min = rising[0],
        .median = (rising[(count - 1) / 2] + rising[count / 2]) / 2,
        .p95 = rising[statistics_p95_rank(count)],
        .max = rising[count - 1],
        .mean_ci95 = {mean - margin, mean + margin},
        .p95_ci95 = percentile_interval(rising, count),
    };
    free(rising);
    return found;
}
