// The members that AdaptiveCpp adds to SYCL's classes. The rest of its extensions are in adaptivecpp.hpp.
#ifndef _SYCL_MODEL_ADAPTIVECPP_MEMBERS_HPP
#define _SYCL_MODEL_ADAPTIVECPP_MEMBERS_HPP

#define _MODEL_ADAPTIVECPP_HANDLE
#define _MODEL_ADAPTIVECPP_DEVICE
#define _MODEL_ADAPTIVECPP_HANDLER
#define _MODEL_ADAPTIVECPP_QUEUE
#define _MODEL_ADAPTIVECPP_BUFFER

#endif
