"""The numbers that decide whether an answer is right, or is refused. tuning.py has the others."""

# Convergence
DECREMENT = 1e-6  # within 0.001 standard errors of the optimum
DECREMENT_FLOOR = 1e-27  # for each unit of weight; float64 can resolve no less
NEWTON_REACH, LASSO_REACH, SAMPLE_REACH = 0.01, 1e-3, 0.1  # the last step moves no score further
STALE_HESSIAN = 1e4  # an old H multiplies the decrement by 1 + this × (the scores' movement)²
FIRTH_MARGIN = 0.01  # Firth's curvature is approximate, so its decrement must be this much lower
OUTLYING = 4  # a value this many spreads from its median can give Firth's objective a second peak
ARMIJO = 1e-4  # the share of the predicted rise that a step must deliver
KKT_SLACK = 1 + 1e-9  # so that rounding alone brings no parameter into the lasso
LASSO_DAMPING = 1e-12  # gives duplicate columns, and softmax's spare score, a unique step
MAX_LAG = 18  # a score this far on the wrong side has a curvature of only 1e-8

# Giving up
MAX_STALLS = 40  # after so many negligible steps in a row, the objective is flat to within rounding
MAX_STEPS, MAX_BACKTRACKS, MAX_PIVOTS = 500, 200, 20  # an active set's pivots are per parameter
MAX_BISECTIONS = 50  # which exhausts a float64
MAX_PARAMETERS = 5000  # a Hessian this wide takes 200 MB

# What float64 can tell apart
TINY, HUGE = 1e-300, 1e300
ROUNDING, CELL_ROUNDING = 1e-13, 1e-14  # relative errors: of a log-likelihood, of a value in X
RESOLUTION = 1e-10  # columns that differ by less than this share are collinear
INVOLVED, PIVOT = 1e-6, 1e-3  # the least share of a column that is named; that is to be dropped
MAX_INFLATION = 4e9  # of variances; past it, Cholesky's method loses digits of a standard error
CENTRING_ROWS = 32  # from which each column's median and spread are judged
CENTRING_OFFSET = 1e4  # past this many spreads from 0, a column must be centred before it is used
COARSE_OFFSET = 1e8  # and past this many, its rounding can hide collinearity from Cholesky's method
MIXABLE_UNITS = 1e6  # rotating columns of more unequal sizes would round the small ones away
