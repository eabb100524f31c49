#include <boost/mpl/list.hpp>
