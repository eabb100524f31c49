#ifndef _SYCL_MODEL_LIBC_OMP_H
#define _SYCL_MODEL_LIBC_OMP_H

extern "C" {
typedef struct { void *__state; } omp_lock_t;
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs(), omp_in_parallel();
int omp_get_num_devices(), omp_get_default_device(), omp_is_initial_device(), omp_get_level();
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int), omp_set_max_active_levels(int);
void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
double omp_get_wtime(), omp_get_wtick();
int omp_get_initial_device(), omp_get_num_teams(), omp_get_team_num(), omp_get_thread_limit(), omp_get_dynamic();
void omp_set_default_device(int), *omp_target_alloc(__SIZE_TYPE__, int), omp_target_free(void *, int);
}

#endif
