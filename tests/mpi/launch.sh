#!/bin/sh
# launch.sh RANKS COMMAND...: MPI's ranks on this host alone, over shared memory and loopback, one thread to each.
# They may outnumber the cores, and root may run them. The shared memory transport is vader in version 4, and sm in 5.
ranks=$1
shift
mpiexec=${MPIEXEC:-mpirun}
case $("$mpiexec" --version 2>&1) in
*'(Open MPI) '[1-4].* | *OpenRTE*) set -- --mca btl self,vader --mca btl_vader_single_copy_mechanism none \
    --mca oob_tcp_if_include lo --mca plm isolated "$@" ;;
*'Open MPI'*) set -- --mca btl self,sm --prtemca prte_if_include lo "$@" ;;
*HYDRA*)
    export OMP_NUM_THREADS=1 UCX_TLS=self,sm FI_PROVIDER=shm
    exec "$mpiexec" -launcher fork -localhost 127.0.0.1 -hosts 127.0.0.1 -n "$ranks" "$@"
    ;;
*)
    echo "skipped: $mpiexec is neither Open MPI's nor MPICH's"
    exit 77
    ;;
esac
export OMP_NUM_THREADS=1
exec "$mpiexec" --allow-run-as-root --oversubscribe --bind-to "${BIND_TO:-none}" -n "$ranks" --mca pml ob1 \
    --mca mpi_yield_when_idle "${YIELD:-1}" "$@"
