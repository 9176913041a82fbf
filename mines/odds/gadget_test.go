package odds_test

import ()
