"""The numbers that only make a fit quick, chosen on benchmarks/fit.py. No answer rests on them."""

# Arrays
BLOCK_CELLS, DEEP_BLOCK = 2**17, 1024  # temporaries that stay in the cache; rows enough for BLAS
COLUMNS_PER_CELL = 16  # a gradient only reads X, so its columns count for less than temporaries
SMALL_CELLS, SMALL_FLOPS = 2**18, 1e7  # an X that is centred once; an H that needs no L-BFGS
NARROW_COLUMNS, WIDE_COLUMNS, SMALL_TRIANGLE = 32, 200, 48  # where other routines become quicker
FLOAT32_ROWS, FLOAT32_OFFSET = 30, 10  # a copy pays from so many rows a column; when to centre it
FLOAT32_WIDTH, POOL_CELLS = 4, 7  # the room, in columns, that a copy must leave: for y; for a score
FLOAT32_DECREMENT = 1e-8  # below this, for each unit of weight, float32 makes no progress

# Samples: their least rows, rows for each column or parameter, and share of all rows
RARITY_ROWS, DIAGONAL_ROWS, CORRELATION_ROWS = 500, 1000, 200
POOL_ROWS, POOL_PER_COLUMN, MAX_STRIDE, VARIANCE_STRIDE = 20_000, 500, 15, 7
HESSIAN_ROWS, HESSIAN_PER_COLUMN, HESSIAN_SHARE = 500, (16, 1000), 1 / 7
WARM_ROWS, WARM_PER_PARAMETER, WARM_SHARE = 1000, 20, 1 / 16
BOUND_ROWS, BOUND_SHARE = 100, 1 / 128
HESSIAN_GROWTH, MAX_SAMPLE_SHARE = 4, 1 / 3  # with each failure, until all rows are as quick
RARE_SHARE, RARE_ROWS = 0.03, 12  # a rare column is used by under this share; it gets these rows
RARITY_COLUMNS = 6  # for each class; a narrower X has no rarities

# L-BFGS
WARM_STEPS, PAIRS, MAX_PAIRS = 10, 30, 240  # a preconditioner that needs more pairs has failed
LBFGS_STEPS, PARAMETERS_PER_STEP = 25, 5  # before Newton's method is quicker
STALE_MOVEMENT = 0.4  # a preconditioner is stale once the scores have moved so, in mean square
COLUMNS_PER_STEP = 250  # but it is kept for a step for each so many columns
COUPLED_PARAMETERS = 256  # a softmax with more avoids the Hessian between classes
UNCORRELATED = 1.1  # the summed squared correlations of a column, its own included
FLOAT32_INFLATION, RIDGE_INFLATION = 1e6, 1e14  # what a preconditioner can bear
BOUND_MARGIN = 2  # aim so far past what the bound needs, as each try takes time

# Steps
MAX_R_SQUARED, MAX_EXTENSION, STEEP = 0.6, 8, 0.33  # how a line search lengthens one
STILL_STEEP = 0.9  # a shortened one is bisected while it keeps this share of its slope
UNCHECKED_FALL, UNCHECKED_SHARE = 1000, 0.04  # the fall risked: in tolerances; of the least class
DEEP_CUT = 16  # halving is too slow for a step that is absurdly long
REUSE_MOVEMENT, REUSE_FALL = 0.3, 10  # H is kept while scores move less, and decrements fall more
DAMPED_LAG, DAMPED_DECREMENT = 1, 1e4  # Newton's clipping; it ends at so many tolerances
FIRTH_NEAR = 0.1  # above this decrement, H changes too fast for Firth's secant pairs to help
ENTERING = 20  # the lasso's working set grows by this many, or doubles

# Separation
SUSPICIOUS_STALLS, SUSPICIOUS_STEPS = 2, 40  # past these, Newton's method waits for the test
CANDIDATES_PER_PARAMETER = 8  # the rows that one pass of the test keeps
PRUNING_FLOPS = 1e9  # the most work spent on shortening a list of separating columns
