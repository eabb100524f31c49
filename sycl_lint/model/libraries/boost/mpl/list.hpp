// Stand-in for the lists of types that Boost.Test's template cases take.
#ifndef _SYCL_MODEL_BOOST_MPL_LIST_HPP
#define _SYCL_MODEL_BOOST_MPL_LIST_HPP

namespace boost::mpl {
template <class... T> struct list { using type = list; };
template <class T, T... Values> using list_c = list<std::integral_constant<T, Values>...>;
template <class... A, class... B> list<A..., B...> joined(list<A...>, list<B...>);
template <class A, class B> using joint_view = decltype(joined(A(), B()));
} // namespace boost::mpl

#endif
